# Completion of runview for fish. The program itself says what may come next.

function __runview_offers
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l option (string match --regex -- '^--[^=]*=' "$typed")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$typed")
    set -l program (string replace --regex -- '^~/' $HOME/ $words[1])
    for offer in ($program --complete $words[2..] "$typed" 2>/dev/null)
        switch $offer
            case :files
                printf '%s\n' "$option"(__fish_complete_path "$value")
            case :folders
                printf '%s\n' "$option"(__fish_complete_directories "$value")
            case '*'
                printf '%s\n' "$option$offer"
        end
    end
end

complete --command runview --no-files --arguments '(__runview_offers)'
