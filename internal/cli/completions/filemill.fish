function __filemill_offers
	set -l words (commandline -opc)
	set -e words[1]
	set -l word (commandline -ct)
	filemill __complete -- $words "$word" 2>/dev/null | string match -r '.+'
end
complete -c filemill -f -n '__filemill_offers >/dev/null' -a '(__filemill_offers)'
