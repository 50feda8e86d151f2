"""Chat Completions: OpenAI's older API, and the one that most other servers copy."""

from briefd.models.card import Card
from briefd.models.messages import Reply, Request
from briefd.models.providers.chat_history import chat_messages, chat_tools
from briefd.models.providers.chat_reply import ChatReplyBuilder
from briefd.models.providers.loose_json import Json
from briefd.models.providers.openai_endpoint import OpenAIEndpoint


class ChatCompletions(OpenAIEndpoint):
    async def send(self, card: Card, request: Request) -> Reply:
        body: Json = {
            "model": card.id,
            "messages": chat_messages(card, request),
            card.max_tokens_field: request.max_tokens,
        }
        if request.tools:
            body["tools"] = chat_tools(request)
        if card.stream:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        return await self.exchange(card, "chat/completions", body, ChatReplyBuilder(), request)


def connect(card: Card) -> ChatCompletions:
    return ChatCompletions(card)
