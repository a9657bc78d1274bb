"""GeoPackages that carry their own styles, which QGIS puts on as it opens them."""
