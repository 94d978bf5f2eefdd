"""A Solana node on loopback: JSON-RPC and a block height in front of LiteSVM, which runs real signed transfers."""

import base64

from aiohttp import web
from solders.keypair import Keypair
from solders.litesvm import LiteSVM
from solders.message import Message
from solders.pubkey import Pubkey
from solders.transaction import Transaction
from solders.transaction_metadata import FailedTransactionMetadata

from tests.standins.loopback import OnLoopback

DEVNET = "EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG"
MAINNET = "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d"
LIFE, TO_FINAL, STATUS_CACHE = 150, 32, 300
SKIPPED = 1000  # slots run ahead of block heights, so code that mixes them up fails


class Refused(Exception):
    pass


class Node(OnLoopback):
    def __init__(self):
        self.svm = LiteSVM()
        self.genesis = DEVNET
        self.height = self.issued = 500
        self.first_block = 0
        self.landed = {}  # signature -> (height, error)
        self.received = []  # every signature that was sent, landed or not
        self.drops = 0  # how many transactions to accept and lose
        self.hang_up = False  # run the next transaction, and drop the connection
        self.preflight = True
        self.lag = 0  # in blocks, of the node that answers for statuses
        self.down = False

    async def start(self):
        app = web.Application()
        app.add_routes([web.post("/", self._answer)])
        await self.listen(app)
        self.url = f"http://{self.host}/?api-key=the-providers-key"
        return self

    def advance(self, blocks):
        self.height += blocks
        if self.height > self.issued + LIFE:
            self.svm.expire_blockhash()
            self.issued = self.height

    def balance(self, address):
        return self.svm.get_balance(Pubkey.from_string(str(address))) or 0

    def make_key(self, path, lamports):
        key = Keypair()
        path.write_text(key.to_json())
        path.chmod(0o600)
        self.svm.airdrop(key.pubkey(), lamports)
        return key

    async def _answer(self, request):
        call = await request.json()
        assert call["jsonrpc"] == "2.0"
        if self.down:
            return web.Response(status=503)
        try:
            answer = {"result": getattr(self, call["method"])(*call.get("params", ()))}
        except Refused as refusal:
            answer = {"error": {"code": -32002, "message": str(refusal)}}
        if call["method"] == "sendTransaction" and self.hang_up:
            self.hang_up = False
            request.transport.abort()
        return web.json_response({"jsonrpc": "2.0", "id": call["id"], **answer})

    def _in_context(self, value, behind=0):
        return {"context": {"slot": self.height - behind + SKIPPED}, "value": value}

    def getGenesisHash(self):
        return self.genesis

    def getFirstAvailableBlock(self):
        return self.first_block

    def getBalance(self, address, config):
        return self._in_context(self.balance(address))

    def getMinimumBalanceForRentExemption(self, size):
        return self.svm.minimum_balance_for_rent_exemption(size)

    def getLatestBlockhash(self, config):
        return self._in_context(
            {"blockhash": str(self.svm.latest_blockhash()), "lastValidBlockHeight": self.issued + LIFE}
        )

    def getFeeForMessage(self, message, config):
        return self._in_context(5000 * Message.from_bytes(base64.b64decode(message)).header.num_required_signatures)

    def getEpochInfo(self, config):
        height = self.height - TO_FINAL * (config["commitment"] == "finalized")
        return {"absoluteSlot": height + SKIPPED, "blockHeight": height}

    def getSignatureStatuses(self, signatures, config=None):
        def status(signature):
            height, error = self.landed.get(signature, (None, None))
            age = -1 if height is None else self.height - self.lag - height
            if age < 0 or (age > STATUS_CACHE and not (config or {}).get("searchTransactionHistory")):
                return None
            if height + SKIPPED < self.first_block:
                return None
            return {"err": error, "confirmationStatus": "finalized" if age >= TO_FINAL else "confirmed"}

        return self._in_context(list(map(status, signatures)), self.lag)

    def sendTransaction(self, raw, config):
        if config.get("encoding") != "base64" or config.get("preflightCommitment") != "confirmed":
            raise Refused("Transaction simulation failed: Blockhash not found")
        transaction = Transaction.from_bytes(base64.b64decode(raw))
        self.received.append(signature := str(transaction.signatures[0]))
        trial = self.svm.simulate_transaction(transaction)
        if signature in self.landed or (self.preflight and isinstance(trial, FailedTransactionMetadata)):
            raise Refused("Transaction simulation failed")
        if self.drops:
            self.drops -= 1
        else:
            result = self.svm.send_transaction(transaction)
            failed = isinstance(result, FailedTransactionMetadata)
            self.landed[signature] = self.height, {"InstructionError": [0, {"Custom": 1}]} if failed else None
        return signature
