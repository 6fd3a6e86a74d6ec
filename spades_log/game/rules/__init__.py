"""House rules: what each is and does, how they are typed and logged, and the sets that come built in."""
