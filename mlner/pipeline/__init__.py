"""From posts to Documents: the Tagger, loading, routing, batching and workers."""
