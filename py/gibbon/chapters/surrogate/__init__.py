"""Can a nudge that was made for one real network fool another?"""
