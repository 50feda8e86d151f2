"""Throwaway databases on the PostgreSQL server that `.ci/run` starts."""

import os
import secrets
import subprocess

import pytest


def new_database():
    server = os.environ.get("BRIEFD_TEST_POSTGRES_URL") or pytest.skip(
        "BRIEFD_TEST_POSTGRES_URL names no server"
    )
    import psycopg

    name = f"briefd_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"


def restart_server():
    command = os.environ.get("BRIEFD_TEST_POSTGRES_RESTART") or pytest.skip(
        "BRIEFD_TEST_POSTGRES_RESTART is not set"
    )
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
