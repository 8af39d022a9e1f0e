hqlc_layer(grammar ABOVE ast)
