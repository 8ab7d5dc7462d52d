def postage(grams):
    return 300 if grams < 500 else 700
