import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient

from tests.cli.sandbox import COMMAND, project  # noqa: F401


@pytest_lsp.fixture(scope="module", loop_scope="module", config=ClientServerConfig([*COMMAND, "server"]))
async def client(lsp_client: LanguageClient):
    notebooks = types.NotebookDocumentClientCapabilities(types.NotebookDocumentSyncClientCapabilities())
    abilities = types.ClientCapabilities(notebook_document=notebooks)
    answer = await lsp_client.initialize_session(types.InitializeParams(abilities))
    assert answer.capabilities.notebook_document_sync.notebook_selector
    yield
    await lsp_client.shutdown_session()
    assert lsp_client._server.returncode == 0
