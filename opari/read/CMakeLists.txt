opari_component(read opari_format opari_table)
