from briefd.cli import start

start()
