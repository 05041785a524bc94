"""Marking of exercises. The kinds of check named here are what ``exercises/checks`` is made of."""

from helpers.checking.calling import attempt
from helpers.checking.kinds import Check, Choice, Function, Judge, Value
from helpers.checking.matching import matches

__all__ = ["Check", "Choice", "Function", "Judge", "Value", "attempt", "matches"]
