"""Finding paths: a quick A* and funnel, and the exact search that checks them."""
