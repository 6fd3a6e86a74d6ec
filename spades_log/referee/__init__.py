"""What a log proves. `judge.judge` is the way in, and gives a `judged.JudgedGame`, which never changes.

A finding is data: `faults.py` has its kinds, and `wording.py` alone puts them into words.
"""
