"""Deciding each element of an array: by bounds if they settle it, then along rays, and what is left by sampling."""
