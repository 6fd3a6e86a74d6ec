"""`python -m spades_log`, which is the same as `spades-log`."""

from spades_log.cli.main import main

if __name__ == "__main__":
    main()
