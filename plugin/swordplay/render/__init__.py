"""Drawing a pose: skinned nodes, sockets and instancing."""
