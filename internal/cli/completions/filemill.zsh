#compdef filemill
_filemill() {
	local -a offers
	offers=(${(f)"$(filemill __complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then
		compadd -a offers
	else
		compset -P '--*='
		_files
	fi
}
if [[ $funcstack[1] == _filemill ]]; then
	_filemill "$@"
else
	compdef _filemill filemill
fi
