"""Text of a chosen length that holds no figure and never goes round in a loop."""

import random

_WORDS = ("tide", "boat", "pier", "gull", "wave", "sand", "wind", "sail", "rope", "dock", "kelp", "reef")
_CHINESE = "潮汐电站并网港口船帆风浪海岸灯塔"


def words(count, seed=0):
    """Five characters each, with the space."""
    return " ".join(random.Random(seed).choices(_WORDS, k=count)) + "."


def chinese(count, seed=0):
    return "".join(random.Random(seed).choices(_CHINESE, k=count))
