def excerpt(text):
    return text[:5]
