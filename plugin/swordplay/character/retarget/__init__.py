"""Moving clips from one skeleton to another."""
