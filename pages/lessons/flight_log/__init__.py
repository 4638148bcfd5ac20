"""A logged flight, replayed beside the model that should explain it."""
