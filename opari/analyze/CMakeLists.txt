opari_component(analyze opari_table)
