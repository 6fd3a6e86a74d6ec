"""The app: the phones' screens with no computer. Python runs in the browser, and `build.py` makes the site."""
