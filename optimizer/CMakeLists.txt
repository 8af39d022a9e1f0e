hqlc_layer(optimizer ABOVE analyzer)
