hqlc_layer(analyzer ABOVE grammar)
