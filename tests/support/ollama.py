"""The scripted provider as an Ollama: it tells its window only when asked, and drops what does not fit."""

from tests.support.provider import ScriptedProvider, error

CHAT = ["completion", "tools"]


class ScriptedOllama(ScriptedProvider):
    def __init__(self):
        super().__init__()
        self.window = 4096
        # By name, the capabilities and the number of parameters.
        self.models = {"scripted:latest": (CHAT, 8_000_000_000)}
        # By name, the window.
        self.loaded = {}
        self.settings = ""
        self.cuts_to_half = False
        self.counts_digits_singly = False
        # A gateway passes on nothing but the chat.
        self.is_behind_a_gateway = False
        self.refusal_to_load = None
        # The requests of which a part was dropped.
        self.dropped = []

    def get(self, seen):
        pages = {
            "/api/ps": [{"name": name, "context_length": window} for name, window in self.loaded.items()],
            "/api/tags": [{"name": name} for name in self.models],
        }
        if seen.path in pages and not self.is_behind_a_gateway:
            return error(200, {"models": pages[seen.path]})
        return super().get(seen)

    def post(self, seen):
        name = seen.body["model"] if ":" in seen.body["model"] else f"{seen.body['model']}:latest"
        if name not in self.models:
            return error(404, {"error": f"model '{name}' not found"})
        if seen.path == "/api/show":
            capabilities, parameters = self.models[name]
            facts = {"general.architecture": "llama", "llama.context_length": 40_960}
            facts["general.parameter_count"] = parameters
            return error(
                200, {"capabilities": capabilities, "model_info": facts, "parameters": self.settings}
            )
        if seen.path == "/api/generate" and self.refusal_to_load:
            return self.refusal_to_load
        self.loaded[name] = self.window
        return error(200, {"done_reason": "load"}) if seen.path == "/api/generate" else super().post(seen)

    def _extra_tokens(self, message):
        digits = sum(map(str.isdigit, message["text"])) if self.counts_digits_singly else 0
        return digits - self._tokens(digits)

    def _overflow(self, seen):
        seen.input_tokens += sum(map(self._extra_tokens, seen.messages))
        if seen.input_tokens <= self.window:
            return
        self.dropped.append(seen)
        for message in seen.messages[:-1]:
            if seen.input_tokens > self.window:
                seen.input_tokens -= self._tokens(len(message["text"])) + self._extra_tokens(message)
        if seen.input_tokens > self.window:
            seen.input_tokens = self.window // 2 + 2 if self.cuts_to_half else self.window
