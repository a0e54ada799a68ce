"""HTML pages from the templates beside this file."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..language import _, ngettext

_TEMPLATES: Any = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=["jinja2.ext.i18n"],
)
_TEMPLATES.policies["ext.i18n.trimmed"] = True
_TEMPLATES.install_gettext_callables(_, ngettext, newstyle=True)
_TEMPLATES.filters["translated"] = _  # for data, which unlike a template's own text is escaped


def render(template: str, **values: Any) -> str:
    """Fill a template in the current language. Values are escaped, unless it says otherwise."""
    return _TEMPLATES.get_template(template).render(**values)
