"""From tokens to HTML, where the site differs from markdown-it."""

from collections.abc import Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import escape

from course_app.course.highlighting import highlight

_ALIGNMENT = "text-align:"


class Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        language, *_ = tokens[idx].info.split() or ["text"]
        return highlight(tokens[idx].content.removesuffix("\n"), language)

    code_block = fence

    def html_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        content = tokens[idx].children or []
        html = self.renderInline(content, options, env)
        if any(token.type != "text" for token in content):
            return html
        return f"<p>{html.strip()}</p>\n" if html.strip() else ""  # what follows a comment on its line

    def markup(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return str(tokens[idx].meta["html"])

    def heading_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        # The page's outline offers the same links to keyboards and screen readers.
        slug = escape(tokens[idx - 2].attrs["id"])
        return f'<a class="heading-link" href="#{slug}" aria-hidden="true" tabindex="-1"></a></{tokens[idx].tag}>\n'

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return '<div class="table-scroll" tabindex="0"><table>\n'

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        # A class, because the content security policy forbids style attributes.
        cell = tokens[idx]
        side = str(cell.attrs.get("style", "")).removeprefix(_ALIGNMENT)
        return f'<{cell.tag} class="align-{side}">' if side else f"<{cell.tag}>"

    th_open = td_open

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return {True: "<li>☑ ", False: "<li>☐ ", None: "<li>"}[tokens[idx].meta.get("checked")]

    def paragraph_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return "<figure>" if _lone_image(tokens, idx) else self.renderToken(tokens, idx, options, env)

    def paragraph_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        if not (image := _lone_image(tokens, idx - 2)):
            return self.renderToken(tokens, idx, options, env)
        caption = image.attrs.get("title")
        return f"<figcaption>{escape(caption)}</figcaption></figure>\n" if caption else "</figure>\n"


def _lone_image(tokens: Sequence[Token], paragraph: int) -> Token | None:
    content = tokens[paragraph + 1].children or []
    return content[0] if len(content) == 1 and content[0].type == "image" else None
