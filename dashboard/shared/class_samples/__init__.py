"""What the views of a class's samples share. In them, each student has a sample from one truth.

`stages` says whose samples are shown. `marks` and `wording` hold helpers, and not stages.
"""
