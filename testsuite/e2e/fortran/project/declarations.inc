! Found beside the source that includes it.
integer :: i, n
