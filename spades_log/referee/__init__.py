"""What a log proves. `judge.py` is the one way in, and gives a `results.JudgedGame`, which never changes.

A finding is data: `faults.py` has its kinds, and `messages/findings.py` puts them into words.
"""
