"""Who was judged, and how."""
