from briefd.cli import main

main()
