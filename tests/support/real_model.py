"""Real servers, for the tests that need one. Each serves the model "smol" with a window of 4096."""

import os

import pytest


def real_model_url():
    if url := os.environ.get("BRIEFD_TEST_LLAMA_URL"):
        return url
    pytest.skip("needs a llama.cpp server: set BRIEFD_TEST_LLAMA_URL to its address")


def real_ollama_url():
    if url := os.environ.get("BRIEFD_TEST_OLLAMA_URL"):
        return url
    pytest.skip("needs an Ollama: set BRIEFD_TEST_OLLAMA_URL to its address")
