"""Who is who: linking faces, telling voices apart, and whose speech is whose."""
