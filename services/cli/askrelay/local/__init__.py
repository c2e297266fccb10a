"""askrelay on a laptop: the data folder, the private store and the running server."""
