"""The tools that are set up, and that no channel can use until an owner grants them."""

from crows.agent.tools.mail import SendMail
from crows.agent.tools.search import WebSearch
from crows.domain.nests.nest import Nest
from crows.engine.tx import Db
from crows.features.vault.ledger import PAY
from crows.features.x.rows import POST_TO_X
from crows.installation import Home


def find_ungranted(home: Home, db: Db) -> dict[str, str]:
    """Each name to grant, with what it lets the crows do. An owner's DM and the terminal need no grant."""
    settings = home.settings
    possible = [
        (SendMail.name, "send mail", settings.smtp.host),
        (WebSearch.name, "search the web", settings.web.searxng or settings.web.brave_key),
        (POST_TO_X, "post on X", home.file.has_table("x")),
        (PAY, "pay from the vault", settings.vault.payees),
        *((name, f"use the server {name}", True) for name in settings.mcp),
    ]
    given = {tool for nest in db.all(Nest, "where not direct") for tool in nest.tools}
    given |= {WebSearch.name} if "web" in given else {tool.partition("_")[0] for tool in given} & settings.mcp.keys()
    return {name: lets for name, lets, is_set_up in possible if is_set_up and name not in given}
