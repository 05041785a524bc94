"""The checks behind ``hp.check``, one module a chapter. Reading them spoils the exercises."""
