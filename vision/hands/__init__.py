"""The one hand tracker, and what hands do: reaches, and visits to the draw pile."""
