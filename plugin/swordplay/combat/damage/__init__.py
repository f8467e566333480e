"""Whom a blow reaches, and what it does to them."""
