"""Can one sticker make a real network see the same thing in any photograph?"""
