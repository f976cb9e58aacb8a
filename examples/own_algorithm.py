"""An option file with an algorithm of your own: lundframe run examples/own_algorithm.py --set Hard.kt_min=10"""

from pathlib import Path

from lundframe import Jets, Job, LundDeclusterer, load_algorithm

HardSplittings = load_algorithm(Path(__file__).with_name("HardSplittings.h"))

lund = LundDeclusterer("Lund", Jets("LundJet"))
job = Job(chain=[HardSplittings("Hard", lund, kt_min=5)], output="hard.root")
