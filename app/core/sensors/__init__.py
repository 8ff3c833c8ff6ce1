import os

# torch's oneDNN keeps code for each of the last 1,024 shapes that it met: 200 MB for a record that keeps growing.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
