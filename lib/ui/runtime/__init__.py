"""What runs behind a page: workers, the cache, and the visit."""
