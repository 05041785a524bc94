"""Turn the MyST that docs/chapters.md allows into Markdown that JupyterLab and VS Code both show.

The parser finds the blocks, and only their lines are rewritten, so the rest stays as it was typed.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from pybtex.database import BibliographyData, Entry

from tooling import citations, pages
from tooling.questions import Question

PARSER = MarkdownIt().enable("table")
for plugin in (amsmath_plugin, colon_fence_plugin, dollarmath_plugin, myst_block_plugin):
    PARSER.use(plugin)

INLINE = re.compile(
    r"\{(?P<role>[\w:-]+)\}`(?P<target>[^`]+)`"
    r"|(?P<ticks>`+).+?(?P=ticks)"  # code, which is left alone
    r"|(?P<money>\\\$)"
    r"|\$(?P<maths>(?:\\.|[^$\\])+)\$"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]\((?!https?:)(?P<path>[^)#\s]*)[^)\s]*\)"
    r"|(?P<comment><!--.*?-->)",
    re.DOTALL,
)
# Renderers typeset what lies between two dollar signs, unless a tag parts them.
DOLLAR = r"<span>\$</span>"


@cache
def equations(page: Path) -> list[str]:
    """Return a page's equation labels, in order."""
    return re.findall(r"\$\$ *\(([^)\s]+)\) *$", page.read_text(encoding="utf-8"), re.MULTILINE)


@dataclass
class Converter:
    """Converts the text of one page. With ``links``, it may link to the notebooks beside it."""

    page: Path
    links: bool
    bibliography: BibliographyData
    cited: dict[str, Entry] = field(default_factory=dict)

    def markdown(self, myst: str) -> str:
        lines, parts, done = myst.splitlines(), [], 0
        for token in PARSER.parse(myst):
            if token.map and token.map[0] >= done:
                start, end = token.map
                source = "\n".join(lines[start:end])
                if (new := self._block(token, source)) is not None:
                    parts += [*lines[done:start], new]
                    done = end
        return re.sub(r"\n{3,}", "\n\n", "\n".join(parts + lines[done:])).strip()

    def _block(self, token: Token, source: str) -> str | None:
        """Return what replaces a block's lines, or None to keep them or to look inside."""
        if token.type in ("inline", "table_open", "html_block"):
            return self._inline(source)
        if token.type in ("myst_target", "myst_line_comment"):
            return ""
        if token.type in ("math_block", "math_block_label", "amsmath"):
            new = self._display(token.content, token.info)
        elif token.type in ("fence", "colon_fence") and token.info.startswith("{"):
            new = self._directive(token.info, token.content)
        else:
            return None
        return indent(f"\n{new}\n", " " * (len(source) - len(source.lstrip())))  # inside a list

    def _display(self, formula: str, label: str) -> str:
        if "\\\\" in formula and "\\begin" not in formula:  # Sphinx does this unasked
            formula = rf"\begin{{aligned}} {formula} \end{{aligned}}"
        tag = rf" \tag{{{equations(self.page).index(label) + 1}}}" if label else ""
        return f"$${_one_line(formula)}{tag}$$"

    def _directive(self, opening: str, content: str) -> str:
        name, _, title = opening.partition(" ")
        if name == "{question}":
            return self.markdown(Question.parse(content).with_folded_answer())
        body = self.markdown(re.sub(r"\A(:[\w-]+:.*\n)*", "", content))
        if name == "{admonition}":
            return indent(f"**{self._inline(title)}**\n\n{body}", "> ", lambda line: True)
        if name == "{dropdown}":
            # Markdown is read inside HTML only after a blank line, which a plain title can spare.
            if re.search(r"[$`*]", title):
                title = f"\n\n{self._inline(title)}\n\n"
            return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"
        raise self._refusal(f"the directive {name}")

    def _inline(self, text: str) -> str:
        return INLINE.sub(self._span, text)

    def _span(self, match: re.Match[str]) -> str:
        if match["role"]:
            return self._role(match["role"], match["target"])
        if match["maths"]:
            # VS Code sees no formula in "$k$th" unless something invisible follows it.
            joiner = "&NoBreak;" if match.string[match.end() :][:1].isalnum() else ""
            return f"${_one_line(match['maths'])}${joiner}"
        if match["text"] is not None:
            return self._link(self._inline(match["text"]), match["path"])
        return DOLLAR if match["money"] else "" if match["comment"] else match[0]

    def _link(self, text: str, path: str) -> str:
        target = self.page.parent / path
        if not text:
            raise self._refusal(f"the link to {path}, which has no text")
        if self.links and target.is_file() and pages.is_notebook(target):
            return f"[{text}]({path.removesuffix('.md')}.ipynb)"
        return text

    def _role(self, role: str, target: str) -> str:
        if role in ("cite:t", "cite:p"):
            keys = [key.strip() for key in target.split(",")]
            if unknown := [key for key in keys if key not in self.bibliography.entries]:
                raise ValueError(f"{self.page.name} cites {unknown[0]}, not in references.bib.")
            self.cited |= {key: self.bibliography.entries[key] for key in keys}
            return citations.cite([self.cited[key] for key in keys], role == "cite:p")
        if role == "eq":
            for page in (self.page, *pages.all_pages()):
                if target in equations(page):
                    where = "" if page == self.page else f" of chapter {page.stem[:2].lstrip('0')}"
                    return f"({equations(page).index(target) + 1}){where}"
        raise self._refusal(f"{{{role}}}`{target}`")

    def _refusal(self, what: str) -> ValueError:
        return ValueError(
            f"{self.page.name}: cannot turn {what} into plain Markdown. "
            "docs/chapters.md lists what a notebook may use."
        )


def _one_line(formula: str) -> str:
    """A line break would let Markdown into the formula, as a list's dash or a quotation's mark."""
    return " ".join(formula.split())
