opari_component(analyze opari_read opari_table)
