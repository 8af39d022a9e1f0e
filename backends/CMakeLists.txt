hqlc_layer(backends ABOVE optimizer)
hqlc_link(backends jansson libcgraph)
hqlc_headers(backends libxml-2.0)
