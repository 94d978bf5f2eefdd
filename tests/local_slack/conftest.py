import pytest

from tests.local_slack import namespace
from tests.local_slack.installed import Installed
from tests.local_slack.server import ADA, APP_TOKEN, BOT_TOKEN, LocalSlack
from tests.standins.model import ModelServer
from tests.standins.smtp import MailServer


@pytest.fixture(scope="session")
def loopback():
    if not namespace.is_sealed():
        pytest.exit("local-slack listens on every address, so it runs only in a namespace: use `make test-slack`.", 2)
    namespace.raise_loopback()


@pytest.fixture
async def slack(loopback, tmp_path):
    server = LocalSlack()
    try:
        await server.start(tmp_path)
        yield server
        print("The channel:", *(await server.look()).messages, sep="\n")  # pytest shows it after a failure
    finally:
        await server.close()


@pytest.fixture
async def model(loopback):
    server = await ModelServer().start()
    yield server
    await server.close()


@pytest.fixture
async def smtp(loopback):
    server = await MailServer().start()
    yield server
    await server.close()


@pytest.fixture
async def installed(slack, model, smtp, tmp_path):
    """crows with mail, and no platform or model yet. Embeddings are off, since they are a download."""
    crows = Installed(tmp_path)
    crows.configure(smtp=smtp.settings, roost={"embeddings": False})
    yield crows
    await crows.close()
    print("crows run:", crows.output, sep="\n")
    assert crows.errors == []


@pytest.fixture
async def crows(installed, slack, model):
    """`crows run`, connected, at Slack's real pace. Ada is the owner."""
    installed.configure(
        owners=[f"slack:{ADA}"],
        model={"base_url": model.url, "name": model.name},
        slack={"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "api_url": f"{slack.url}/api/"},
    )
    await installed.run()
    await slack.until(lambda workspace: workspace.connected)
    return installed
