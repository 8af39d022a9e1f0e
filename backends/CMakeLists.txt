hqlc_layer(backends ABOVE optimizer)
hqlc_link(backends jansson)
