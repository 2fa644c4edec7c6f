"""From tokens to HTML, where the site differs from markdown-it."""

from collections.abc import Sequence

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import escape

from course_app.course.highlighting import highlight

_ALIGNMENT = "text-align:"


class Renderer(RendererHTML):
    def render(self, tokens: Sequence[Token], options: OptionsDict, env: EnvType) -> str:
        return super().render([_with_language(each) if "lang" in each.meta else each for each in tokens], options, env)

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        language, *_ = tokens[idx].info.split() or ["text"]
        return highlight(tokens[idx].content.removesuffix("\n"), language)

    code_block = fence

    def html_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        content = tokens[idx].children or []
        html = self.renderInline(content, options, env)
        if any(token.type not in ("text", "lang_open", "lang_close") for token in content):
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
        if not (image := _lone_image(tokens, idx)):
            return self.renderToken(tokens, idx, options, env)
        return f'<figure lang="{escape(image.attrs["lang"])}">' if "lang" in image.attrs else "<figure>"

    def paragraph_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        if not (image := _lone_image(tokens, idx - 2)):
            return self.renderToken(tokens, idx, options, env)
        caption = image.attrs.get("title")
        return f"<figcaption>{escape(caption)}</figcaption></figure>\n" if caption else "</figure>\n"


def _with_language(passage: Token) -> Token:
    """Marks a passage that stands untranslated in a translated page, for fonts and screen readers."""
    language, content = passage.meta["lang"], passage.children or []
    if [token.type for token in content] == ["image"]:
        return passage.copy(children=[content[0].copy(attrs={**content[0].attrs, "lang": language})])
    opening, closing = Token("lang_open", "span", 1, attrs={"lang": language}), Token("lang_close", "span", -1)
    if passage.type == "inline":
        return passage.copy(children=[opening, *content, closing])
    # A block of HTML may leave its tags open, so one span cannot hold it.
    runs = ([opening, each, closing] if each.type == "text" and each.content.strip() else [each] for each in content)
    return passage.copy(children=[token for run in runs for token in run])


def _lone_image(tokens: Sequence[Token], paragraph: int) -> Token | None:
    content = tokens[paragraph + 1].children or []
    return content[0] if len(content) == 1 and content[0].type == "image" else None
